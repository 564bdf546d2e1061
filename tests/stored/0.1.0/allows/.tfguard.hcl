# Written for tfguard 0.1.0.
protect "local_file.notes" {
  reason = "customer data"
}

protect "random_pet.retired" {
  reason     = "others know this name"
  workspaces = ["default"]
}

allow "random_id.worker[*]" {
  reason     = <<-EOT
    rebuilt from
    each image
  EOT
  attributes = ["keepers[\"image\"]"]
  expires    = "2099-06-30"
}

disposable "acme_route" { reason = "recreated in a second" }

equivalent "acme_widget" {
  attribute = "name"
  ignoring  = ["case", "trailing_dot"]
}

ignore_changes "module.vm.aws_instance.this" {
  attributes = ["ami"]
  reason     = "images are rolled by hand"
  stacks     = ["."]
  workspaces = ["other"]
}

provider_warnings {
  types = ["azurerm_*"]
}

allow "local_file.notes" {
  reason  = "release 2"
  pin     = "sha256:e66a5d01e859f23ba4b83c088f5b3a73"
  state   = "f83f77c2:6"
  expires = "2027-01-18"
}

allow "random_id.plain" {
  reason = "release 2"
  pin    = "sha256:0aa0ceb7668bc2b55ca593dafeaa9cb9"
}

allow "random_password.secret" {
  reason = "release 2"
  pin    = "scrypt:7b5683bb95f16ee45617a9cbef6af495"
}

allow "random_pet.retired[0]" {
  reason = "release 2"
  pin    = "sha256:53045fd73cd2fff778c34961b566eb8f"
}
