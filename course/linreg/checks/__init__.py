"""The library that checks and hidden tests are written with. It knows nothing of the lessons."""
