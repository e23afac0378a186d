# From the project's folder: conda env create -f environment.yml
name: linreg-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - make
  - pip
  - babel>=2.14
  - editables>=0.5
  - filelock>=3.13
  - hatchling>=1.26
  - hypothesis>=6.100
  - ipykernel>=6.29
  - ipython>=8.20
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.8
  - mistune>=3.1
  - mypy>=1.10
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11
  - nh3>=0.3
  - numpy>=1.26
  - pandas>=2.2
  - psutil>=5.9
  - pygments>=2.17
  - pytest>=8
  - pytest-xdist>=3.8
  - python-dateutil>=2.9
  - ruff>=0.6
  - scikit-learn>=1.4
  - scipy>=1.12
  - seaborn-base>=0.13
  - sqlalchemy>=2.0
  - tqdm>=4.66
  - python-tzdata>=2024.1
  - types-python-dateutil>=2.9
  # This package, with what conda-forge does not have.
  - pip:
      - --editable .[test]
