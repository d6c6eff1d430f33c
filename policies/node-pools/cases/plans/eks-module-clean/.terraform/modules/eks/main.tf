variable "groups" {}

resource "aws_eks_node_group" "this" {
  for_each = var.groups

  cluster_name           = "falcon"
  node_group_name_prefix = "${each.key}-"
  node_role_arn          = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids             = ["subnet-0a11"]
  instance_types         = [try(each.value.instance_type, "m6i.large")]

  scaling_config {
    desired_size = try(each.value.desired_size, 1)
    min_size     = try(each.value.min_size, 1)
    max_size     = try(each.value.max_size, 3)
  }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [scaling_config[0].desired_size]
  }
}
