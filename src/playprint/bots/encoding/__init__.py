"""Tables and single calls as arrays and numbers, and the way back."""
