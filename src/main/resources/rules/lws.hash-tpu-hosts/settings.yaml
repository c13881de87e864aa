lws: {replacementGate: hash}
