"""Reading: from files and frames to problems, instances and claims."""
