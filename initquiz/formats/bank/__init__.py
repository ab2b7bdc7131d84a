"""A bank of questions as Moodle sees it, to and from notes. GIFT, Aiken and Moodle XML spell it."""
