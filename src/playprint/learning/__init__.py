"""General learners whose fitted form is plain arrays: quick to call, and safe to store."""
