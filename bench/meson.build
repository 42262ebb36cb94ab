executable('subscriber', 'subscriber.c', dependencies: wire)
