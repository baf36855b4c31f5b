"""Text tables: from the header, to the meaning of each column, to numbers in SI."""
