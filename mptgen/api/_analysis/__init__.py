"""Tests of parameters across a study's conditions: which to run, and their result."""
