resource "aws_eks_node_group" "latest" {
  cluster_name    = "falcon"
  node_group_name = "latest"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 2
    max_size     = 2
  }

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }
}

resource "aws_eks_node_group" "default" {
  cluster_name    = "falcon"
  node_group_name = "default"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 2
    max_size     = 2
  }

  launch_template {
    id      = "lt-0a11"
    version = "$Default"
  }
}

resource "aws_eks_node_group" "behind" {
  cluster_name    = "falcon"
  node_group_name = "behind"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]
  version         = "1.9"

  scaling_config {
    desired_size = 2
    min_size     = 2
    max_size     = 2
  }
}

resource "aws_eks_node_group" "upgraded" {
  cluster_name    = "falcon"
  node_group_name = "upgraded"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]
  version         = "1.34"

  scaling_config {
    desired_size = 2
    min_size     = 2
    max_size     = 2
  }
}
