"""iUBC, of Lopez-Gazpio et al. 2016: chunking, aligning, the joint model and the task's metrics."""
