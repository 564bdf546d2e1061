"""The user's folders: the repository, its history, Terragrunt's copies, and safe writes."""
