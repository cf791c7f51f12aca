"""Small learners that the stronger models share. All are stored without pickles."""
