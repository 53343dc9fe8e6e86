"""Decks, the students' site, review pages and PDFs, and the folder that they go in."""
