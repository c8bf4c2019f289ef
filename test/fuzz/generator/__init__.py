"""Correct, deterministic, self-checking C and C++ programs, one for each seed.

A program is made of random types that own memory (kinds, composites) and random
functions that pass values of them around (bodies). Each value has one owner at a
time, and each statement leaves the variables around it valid. So any nesting of
statements is free of leaks and of undefined behaviour.
"""
