"""The algorithms of Mitchell's Machine Learning, chapter 2, as the book gives them.

- `find_s.py` is table 2.3.
- `list_then_eliminate.py` is table 2.4.
- `candidate_elimination.py` is table 2.5. It holds the members of G as in `conjunctions.py`,
  and tests them for maximality as in `maximality.py`.
"""
