"""What trimming would have saved and lost on recorded requests.

`recording` reads the file, `conversation` puts one request's texts in order, and `values` finds
what the model copied from a result. `tally` adds it all up, `losses` keeps the worst examples, and
`suggest` derives a policy. `terminal` and `page` show all that, in the words of `wording`.
"""
