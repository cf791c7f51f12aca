"""The recurrent model that labels and scores aligned chunks."""
