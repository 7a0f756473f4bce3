"""The `auto` method and the identifier at run time: arrays in, arrays out."""
