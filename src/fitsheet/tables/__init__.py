"""Tables in and out: one reader for data, rosters and responses, and the writers of CSV files and workbooks."""
