interface = files(
  'actions.c', 'agent.c', 'aim.c', 'atlas.c', 'bars.c', 'brush.c', 'canvas.c', 'cell.c', 'checkpoints.c', 'desk.c',
  'font.c', 'hands.c', 'help.c', 'icons.c', 'layout.c', 'messages.c', 'palette.c', 'parameter.c', 'pilot.c',
  'preview.c', 'remote.c', 'rules.c', 'text.c', 'views.c', 'widgets.c')
