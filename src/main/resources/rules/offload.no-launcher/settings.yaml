offload:
  endpoints:
    hpc: {url: "https://interlink.example.org", namespaces: [default, team-a]}
