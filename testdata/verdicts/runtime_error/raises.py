# expect: IndexError: list index out of range
[][0]
