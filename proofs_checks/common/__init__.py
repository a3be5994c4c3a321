"""What several of the paper's statements share. No claim is made here."""
