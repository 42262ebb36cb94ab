engine_sources += files(
  'contacts.c', 'displacement.c', 'dynamics.c', 'field.c', 'gas_exchange.c', 'loads.c', 'piece.c', 'records.c',
  'sleep.c', 'steps.c', 'surfaces.c', 'wetting.c')
