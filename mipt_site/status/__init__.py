"""How the lab is doing: a page for administrators, and an answer for monitors."""
