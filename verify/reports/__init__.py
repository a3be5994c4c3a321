"""The report: Markdown pages, figures and certificates, all assembled from the verdicts."""
