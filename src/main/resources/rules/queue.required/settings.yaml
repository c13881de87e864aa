queue: {required: true}
