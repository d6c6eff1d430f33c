module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "21.19.0"
  groups  = { steady = {}, grown = { max_size = 9 }, fresh = {} }
}
