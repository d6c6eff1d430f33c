resource "aws_eks_cluster" "falcon" {
  name     = "falcon"
  role_arn = "arn:aws:iam::111122223333:role/new"

  vpc_config {
    subnet_ids = ["subnet-0a11", "subnet-0b22"]
  }
}

resource "aws_eks_node_group" "web" {
  cluster_name    = "falcon"
  node_group_name = "web"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 1
    max_size     = 9
  }
}

resource "aws_eks_node_group" "other" {
  cluster_name    = "osprey"
  node_group_name = "other"
  node_role_arn   = "arn:aws:iam::111122223333:role/nodes"
  subnet_ids      = ["subnet-0a11"]

  scaling_config {
    desired_size = 2
    min_size     = 1
    max_size     = 9
  }
}
