# The Python peers.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - ipykernel=7
  - matplotlib-base=3
  - numpy=2
