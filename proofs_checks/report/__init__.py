"""What the report says and shows about this paper in particular."""
