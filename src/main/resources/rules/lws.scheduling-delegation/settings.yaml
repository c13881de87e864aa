lws: {provider: kubernetes}
