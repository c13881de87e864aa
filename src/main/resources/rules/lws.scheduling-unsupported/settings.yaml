lws: {provider: volcano}
