"""The algorithms of Mitchell's Machine Learning, chapter 2, as the book gives them."""
