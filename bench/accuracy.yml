# scikit-learn, and the R packages that hold the data.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - scikit-learn=1.9
  - r-base=4
  - r-aer
  - r-astsa
  - r-boot
  - r-cardata
  - r-faraway
  - r-fma
  - r-forecast
  - r-islr2
  - r-mass
  - r-mlbench
  - r-modeldata
  - r-tseries
