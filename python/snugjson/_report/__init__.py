"""What trimming would have cost, saved and lost on recorded requests.

`recording` reads a file, with `litellm` and `transcripts` for the logs of other programs.
`conversation` splits a request into the turns that led to it, and `values` finds what the model
copied from a result. `replay` follows each result through those turns under each setting, and
`bill` prices that. `tally` adds it all up, `losses` keeps the worst examples, and `suggest` derives
a policy. `terminal` and `page` show all that, in the words of `wording`.
"""
