"""The sections of a brief, in its order. The rank of each fact says how soon a tight budget drops it."""
