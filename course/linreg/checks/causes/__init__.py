"""Why an answer fails, worked out from its results, its crash and its code, for any exercise."""
