"""What is particular to iUBC as published: its aligner, its baseline and its Fig 2."""
