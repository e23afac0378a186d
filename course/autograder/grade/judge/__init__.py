"""Scoring a submission by its test cells, and finding the lost points that need a person."""
