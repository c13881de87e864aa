trainer: {version: "2.4"}
