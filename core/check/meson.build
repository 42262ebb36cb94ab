program_sources += files(
  'call.c', 'describe.c', 'examine.c', 'filters.c', 'fork.c', 'heap.c', 'inspect.c', 'kernels.c', 'patch.c',
  'recipe.c', 'scatter.c', 'shrink.c', 'spy.c', 'state.c', 'subject.c', 'survey.c')
