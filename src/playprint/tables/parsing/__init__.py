"""From files and data frames to a `RawTable`, whose cells are not yet checked."""
