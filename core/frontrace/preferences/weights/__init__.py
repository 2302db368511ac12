"""Weight functions over objective space, and their integrals over what a front attains."""
