"""Getting submissions into `submitted/`, and finding the notebook in each."""
