module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "21.19.0"
  groups  = { raised = { min_size = 2, desired_size = 2 }, retyped = { instance_type = "m7i.large" } }
}
