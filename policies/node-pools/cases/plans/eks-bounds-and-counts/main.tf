variable "size" {
  default   = 2
  sensitive = true
}

resource "aws_eks_node_group" "capped" {
  cluster_name    = "falcon"
  node_group_name = "capped"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 1
    max_size     = 4
  }

  lifecycle {
    ignore_changes = [scaling_config[0].desired_size]
  }
}

resource "aws_eks_node_group" "closed" {
  cluster_name    = "falcon"
  node_group_name = "closed"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 2
    max_size     = 2
  }
}

resource "aws_eks_node_group" "inverted" {
  cluster_name    = "falcon"
  node_group_name = "inverted"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 5
    max_size     = 4
  }
}

resource "aws_eks_node_group" "overfull" {
  cluster_name    = "falcon"
  node_group_name = "overfull"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 5
    min_size     = 3
    max_size     = 3
  }
}

resource "aws_eks_node_group" "masked" {
  cluster_name    = "falcon"
  node_group_name = "masked"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = var.size
    min_size     = 1
    max_size     = 9
  }
}

resource "aws_eks_node_group" "deaf" {
  cluster_name    = "falcon"
  node_group_name = "deaf"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 1
    max_size     = 9
  }

  lifecycle {
    ignore_changes = [scaling_config]
  }
}
