"""What trimming would have saved and lost on recorded requests.

`recording` reads the file, `conversation` puts one request's texts in order, and `values` finds
what the model copied from a result. `tally` adds it all up, `suggest` derives a policy from that,
and `terminal` and `page` show both.
"""
