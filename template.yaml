AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Flockline - home timelines, fanout and search as serverless Rust functions

# `flockline serve` is wired from this file too, so what is declared here also exists locally.
#
# The first resource of a kind is written out and named (&name); the others start from it (<<: *name).
# The SAM CLI expands these before CloudFormation, which would not, sees the template.
Metadata:
  cfn-lint:
    config:
      ignore_checks: [W1100, W1101] # YAML merges and aliases

Parameters:
  CelebrityThreshold:
    Description: From this many followers on, an author's tweets are merged in when reading instead of fanned out.
    Type: Number
    Default: 10000
    MinValue: 1
  BulkConcurrency:
    Description: >-
      How many invocations serve large audiences at once. Each makes up to 700 deliveries a second, which take
      about 850 write units. Keep the sum below the Timelines table's throughput.
    Type: Number
    Default: 4
    MinValue: 2
    MaxValue: 1000
  ActiveDays:
    Description: Only readers seen within this many days get deliveries. The others' timelines are rebuilt on return.
    Type: Number
    Default: 30
    MinValue: 1
    MaxValue: 3650
  MaxTweetLength:
    Description: The longest tweet, in weighted characters.
    Type: Number
    Default: 280
    MinValue: 1
    MaxValue: 10000
  MaxFollows:
    Description: The most accounts that one may follow. It bounds what a rebuild costs.
    Type: Number
    Default: 10000
    MinValue: 1
    MaxValue: 20000
  SearchShards:
    Description: The number of parts of the search index. Each takes about 1,000 tweets a second that share a word.
    Type: Number
    Default: 4
    MinValue: 1
    MaxValue: 32
  RateLimits:
    Description: Whether each account's writes and searches are limited.
    Type: String
    Default: "on"
    AllowedValues: ["on", "off"]
  JwtIssuer:
    Description: The URL of your own OpenID Connect issuer. Leave it empty to get a Cognito user pool.
    Type: String
    Default: ""
    AllowedPattern: (https://\S+)?
    ConstraintDescription: must be empty or an https URL
  JwtAudience:
    Description: The audience or client id in your own issuer's tokens.
    Type: String
    Default: ""
  Moderators:
    Description: The tokens that may moderate, as comma-separated claim=value pairs.
    Type: String
    Default: cognito:groups=moderators
    AllowedPattern: ([^,=]+=[^,]+(,[^,=]+=[^,]+)*)?
    ConstraintDescription: must be comma-separated claim=value pairs
  Services:
    Description: The tokens that may act for any subject, as comma-separated claim=value pairs.
    Type: String
    Default: cognito:groups=services
    AllowedPattern: ([^,=]+=[^,]+(,[^,=]+=[^,]+)*)?
    ConstraintDescription: must be comma-separated claim=value pairs
  DefaultCountry:
    Description: The viewer's country when CloudFront does not report one.
    Type: String
    Default: ""
    AllowedPattern: ([A-Z]{2})?
    ConstraintDescription: must be empty or a two-letter country code in capitals
  OriginSecret:
    Description: >-
      If CloudFront stands in front of the API, the value that it sends as x-origin-secret.
      Requests without it are then refused, and cloudfront-viewer-country is trusted.
    Type: String
    Default: ""
    NoEcho: true
  EmailSender:
    Description: The address, verified in SES, that notifications come from. Leave it empty to send no email.
    Type: String
    Default: ""
    AllowedPattern: ([^@\s<>]+@[^@\s<>]+)?
    ConstraintDescription: must be empty or a plain email address
  Sms:
    Description: Whether notifications may go out as text messages, through SNS.
    Type: String
    Default: "off"
    AllowedValues: ["on", "off"]
  ApnsApplication:
    Description: The ARN of an SNS platform application for Apple's devices. Leave it empty to push to none.
    Type: String
    Default: ""
    AllowedPattern: (arn:\S+)?
    ConstraintDescription: must be empty or an ARN
  FcmApplication:
    Description: The ARN of an SNS platform application for Firebase. Leave it empty to push to none.
    Type: String
    Default: ""
    AllowedPattern: (arn:\S+)?
    ConstraintDescription: must be empty or an ARN
  EventTopic:
    Description: Whether tweets, deletions, follows and likes are published to an SNS topic.
    Type: String
    Default: "off"
    AllowedValues: ["on", "off"]
  PublicUrl:
    Description: The API's address in emails' unsubscribe links. Leave it empty for API Gateway's own.
    Type: String
    Default: ""
    AllowedPattern: (https?://[^\s<>]*[^\s<>/])?
    ConstraintDescription: must be empty or a URL without a final slash

Conditions:
  UseEmail: !Not [!Equals [!Ref EmailSender, ""]]
  UseSms: !Equals [!Ref Sms, "on"]
  UseMobilePush: !Or [!Not [!Equals [!Ref ApnsApplication, ""]], !Not [!Equals [!Ref FcmApplication, ""]]]
  UseEventTopic: !Equals [!Ref EventTopic, "on"]
  UsePublicUrl: !Not [!Equals [!Ref PublicUrl, ""]]
  UseCognito: !Equals [!Ref JwtIssuer, ""]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    MemorySize: 512 # Lambda's share of a CPU grows with memory.
    Timeout: 15
    Environment:
      Variables:
        TWEETS_TABLE: !Ref TweetsTable
        FEEDS_TABLE: !Ref FeedsTable
        ACCOUNTS_TABLE: !Ref AccountsTable
        GRAPH_TABLE: !Ref GraphTable
        LIKES_TABLE: !Ref LikesTable
        TIMELINES_TABLE: !Ref TimelinesTable
        INDEX_TABLE: !Ref IndexTable
        SOCKETS_TABLE: !Ref SocketsTable
        OUTBOX_TABLE: !Ref OutboxTable
        INBOX_TABLE: !Ref InboxTable
        LIMITS_TABLE: !Ref LimitsTable
        FANOUT_QUEUE: !Ref FanoutQueue
        BULK_FANOUT_QUEUE: !Ref BulkFanoutQueue
        INGEST_QUEUE: !Ref IngestQueue
        TALLY_QUEUE: !Ref TallyQueue
        NOTIFY_QUEUE: !Ref NotifyQueue
        OUTGOING_QUEUE: !Ref OutgoingQueue
        PUSH_QUEUE: !Ref PushQueue
        SOCKET_URL: !Sub wss://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
        SOCKET_MANAGEMENT_URL: !Sub https://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
        ERASE_QUEUE: !Ref EraseQueue
        STACK_NAME: !Ref AWS::StackName
        MAX_FOLLOWS: !Ref MaxFollows
        CELEBRITY_THRESHOLD: !Ref CelebrityThreshold
        ACTIVE_DAYS: !Ref ActiveDays
        MAX_TWEET_LENGTH: !Ref MaxTweetLength
        SEARCH_SHARDS: !Ref SearchShards
        RATE_LIMITS: !Ref RateLimits
        MODERATORS: !Ref Moderators
        SERVICES: !Ref Services
        DEFAULT_COUNTRY: !Ref DefaultCountry
        ORIGIN_SECRET: !Ref OriginSecret
        EMAIL_SENDER: !Ref EmailSender
        SMS: !Ref Sms
        APNS_APPLICATION: !Ref ApnsApplication
        FCM_APPLICATION: !Ref FcmApplication
        EVENT_TOPIC: !If [UseEventTopic, !Ref EventsTopic, ""]
        # `sam local invoke --env-vars` can only set variables that are declared.
        ENDPOINT_OVERRIDE_DYNAMODB: ""
        ENDPOINT_OVERRIDE_SQS: ""

Resources:
  # ---- Tables ----

  TweetsTable:
    Type: AWS::DynamoDB::Table
    Properties: &table
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}

  FeedsTable: # Authors' own timelines, and their claims on idempotency keys and external ids.
    Type: AWS::DynamoDB::Table
    Properties: *table

  AccountsTable:
    Type: AWS::DynamoDB::Table
    Properties: *table

  GraphTable:
    Type: AWS::DynamoDB::Table
    Properties:
      <<: *table
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: following, AttributeType: S}
        - {AttributeName: muting, AttributeType: S}
        - {AttributeName: blocking, AttributeType: S}
      GlobalSecondaryIndexes:
        - IndexName: following
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: following, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: muting
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: muting, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: blocking
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: blocking, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  LikesTable:
    Type: AWS::DynamoDB::Table
    Properties:
      <<: *table
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: liked, AttributeType: S}
      GlobalSecondaryIndexes:
        - IndexName: by-account
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: liked, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by-tweet
          KeySchema: [{AttributeName: sk, KeyType: HASH}, {AttributeName: liked, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  TimelinesTable: # Home timelines: a cache.
    Type: AWS::DynamoDB::Table
    Properties: *table

  IndexTable: # Search postings.
    Type: AWS::DynamoDB::Table
    Properties: *table

  SocketsTable: # Open sockets and their subscriptions. Nothing in it outlives two hours by much.
    Type: AWS::DynamoDB::Table
    Properties: *table

  InboxTable: # Notifications, and each account's contacts, devices and choices.
    Type: AWS::DynamoDB::Table
    Properties:
      <<: *table
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: arrived, AttributeType: S}
      GlobalSecondaryIndexes:
        - IndexName: arrived
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: arrived, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  LimitsTable: # Counters for rate limits. Each expires with its window.
    Type: AWS::DynamoDB::Table
    Properties: *table

  OutboxTable: # Messages that are committed, but not yet known to be in their queue.
    Type: AWS::DynamoDB::Table
    Properties: *table

  # ---- Queues. Each hides a message for six times its consumer's timeout, as Lambda advises. ----

  FanoutQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt FanoutDeadLetters.Arn, maxReceiveCount: 5}
  FanoutDeadLetters:
    Type: AWS::SQS::Queue
    Properties: &dead-letters
      MessageRetentionPeriod: 1209600 # 14 days

  BulkFanoutQueue: # Large audiences wait here, so that they delay no one else.
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt BulkFanoutDeadLetters.Arn, maxReceiveCount: 5}
  BulkFanoutDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  IngestQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt IngestDeadLetters.Arn, maxReceiveCount: 5}
  IngestDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  TallyQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt TallyDeadLetters.Arn, maxReceiveCount: 5}
  TallyDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  PushQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 150
      RedrivePolicy: {deadLetterTargetArn: !GetAtt PushDeadLetters.Arn, maxReceiveCount: 5}
  PushDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  NotifyQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt NotifyDeadLetters.Arn, maxReceiveCount: 5}
  NotifyDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  OutgoingQueue: # Whatever calls SNS or SES waits here, so that no inbox waits for them.
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 180
      # SES takes only a few messages a second, so a burst needs many rounds.
      RedrivePolicy: {deadLetterTargetArn: !GetAtt OutgoingDeadLetters.Arn, maxReceiveCount: 25}
  OutgoingDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  # ---- Topics ----

  EventsTopic:
    Type: AWS::SNS::Topic
    Condition: UseEventTopic

  EraseQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt EraseDeadLetters.Arn, maxReceiveCount: 5}
  EraseDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  # ---- Functions ----

  AccountsFunction:
    Type: AWS::Serverless::Function
    Metadata: &rust {BuildMethod: rust-cargolambda}
    Properties:
      Description: Accounts and follows
      CodeUri: functions/accounts
      Policies:
        - Statement:
            - &use-all-tables-but-the-index
              Effect: Allow
              Action: &read-and-write
                - dynamodb:GetItem
                - dynamodb:BatchGetItem
                - dynamodb:Query
                - dynamodb:ConditionCheckItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
                - dynamodb:DeleteItem
                - dynamodb:BatchWriteItem
              Resource:
                - !GetAtt TweetsTable.Arn
                - !GetAtt FeedsTable.Arn
                - !GetAtt AccountsTable.Arn
                - !GetAtt GraphTable.Arn
                - !Sub ${GraphTable.Arn}/index/*
                - !GetAtt LikesTable.Arn
                - !Sub ${LikesTable.Arn}/index/*
                - !GetAtt TimelinesTable.Arn
                - !GetAtt OutboxTable.Arn
            - &send-to-queues
              Effect: Allow
              Action: [sqs:SendMessage]
              Resource:
                - !GetAtt FanoutQueue.Arn
                - !GetAtt BulkFanoutQueue.Arn
                - !GetAtt IngestQueue.Arn
                - !GetAtt TallyQueue.Arn
                - !GetAtt PushQueue.Arn
                - !GetAtt EraseQueue.Arn
                - !GetAtt NotifyQueue.Arn
                - !GetAtt OutgoingQueue.Arn
            - Effect: Allow
              Action: *read-and-write
              Resource: [!GetAtt InboxTable.Arn, !Sub "${InboxTable.Arn}/index/*", !GetAtt LimitsTable.Arn]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: [!GetAtt SocketsTable.Arn]

  PostFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Creates and deletes tweets
      CodeUri: functions/post
      Policies:
        - Statement:
            - *use-all-tables-but-the-index
            - *send-to-queues
            - &count-requests
              Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: [!GetAtt LimitsTable.Arn]

  ReadTimelineFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Home timelines, user timelines and tweet lookup
      CodeUri: functions/read-timeline
      Policies:
        - Statement:
            - &read-all-tables
              Effect: Allow
              Action: &read [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource:
                - !GetAtt TweetsTable.Arn
                - !GetAtt FeedsTable.Arn
                - !GetAtt AccountsTable.Arn
                - !GetAtt GraphTable.Arn
                - !Sub ${GraphTable.Arn}/index/*
                - !GetAtt LikesTable.Arn
                - !Sub ${LikesTable.Arn}/index/*
                - !GetAtt TimelinesTable.Arn
                - !GetAtt IndexTable.Arn
            - Effect: Allow
              Action: *read-and-write
              Resource: [!GetAtt TimelinesTable.Arn]

  SearchFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Searches every shard of the index and merges the results
      CodeUri: functions/search
      Policies:
        - Statement:
            - *read-all-tables
            - *count-requests

  FanoutFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Delivers tweets to home timelines
      CodeUri: functions/fanout
      Timeout: 60
      Events:
        Fanout:
          Type: SQS
          Properties:
            Queue: !GetAtt FanoutQueue.Arn
            BatchSize: 10 # A larger batch needs a window, in which a quiet queue can wait 20 s.
            FunctionResponseTypes: [ReportBatchItemFailures]
        BulkFanout:
          Type: SQS
          Properties:
            Queue: !GetAtt BulkFanoutQueue.Arn
            BatchSize: 2
            ScalingConfig: {MaximumConcurrency: !Ref BulkConcurrency}
            FunctionResponseTypes: [ReportBatchItemFailures]
      Policies:
        - Statement:
            - *read-all-tables
            - *send-to-queues
            - &find-listeners
              Effect: Allow
              Action: *read
              Resource: [!GetAtt SocketsTable.Arn]
            - Effect: Allow
              Action: *read-and-write
              Resource:
                - !GetAtt TimelinesTable.Arn
                - !GetAtt GraphTable.Arn
                - !GetAtt AccountsTable.Arn
                - !GetAtt OutboxTable.Arn

  IngestFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Keeps the search index in step with the tweets
      CodeUri: functions/ingest
      Timeout: 30
      Events:
        Ingest:
          Type: SQS
          Properties:
            Queue: !GetAtt IngestQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
      Policies:
        - Statement:
            - *find-listeners
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt PushQueue.Arn]
            - Effect: Allow
              Action: *read
              Resource: [!GetAtt AccountsTable.Arn]
            - Effect: Allow
              Action: *read-and-write
              Resource: [!GetAtt TweetsTable.Arn, !GetAtt IndexTable.Arn]

  TallyFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Keeps the counters
      CodeUri: functions/tally
      Timeout: 30
      Events:
        Tally:
          Type: SQS
          Properties:
            Queue: !GetAtt TallyQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
      Policies:
        - Statement:
            - *send-to-queues
            - Effect: Allow
              Action: *read-and-write
              Resource:
                - !GetAtt TweetsTable.Arn
                - !GetAtt AccountsTable.Arn
                - !GetAtt GraphTable.Arn
                - !GetAtt LikesTable.Arn
                - !GetAtt IndexTable.Arn
                - !GetAtt OutboxTable.Arn

  PushFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Serves sockets, and sends them what they subscribe to
      CodeUri: functions/push
      Timeout: 25
      Events:
        Push:
          Type: SQS
          Properties:
            Queue: !GetAtt PushQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
      Policies:
        - Statement:
            - *read-all-tables
            - *send-to-queues
            - Effect: Allow
              Action: *read-and-write
              Resource: [!GetAtt SocketsTable.Arn, !GetAtt TimelinesTable.Arn]
            - Effect: Allow
              Action: [execute-api:ManageConnections]
              Resource:
                - !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/live/*

  NotifyFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Fills inboxes, and sends email, text messages, mobile pushes and events
      CodeUri: functions/notify
      Timeout: 30
      Environment:
        Variables:
          API_URL: !If [UsePublicUrl, !Ref PublicUrl, !GetAtt Api.ApiEndpoint]
          ENDPOINT_OVERRIDE_SNS: ""
          ENDPOINT_OVERRIDE_SES: ""
      Events:
        Notify:
          Type: SQS
          Properties:
            Queue: !GetAtt NotifyQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
        Outgoing:
          Type: SQS
          Properties:
            Queue: !GetAtt OutgoingQueue.Arn
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 10} # SES refuses what is over its quota, and queues nothing.
            FunctionResponseTypes: [ReportBatchItemFailures]
      Policies:
        - Statement:
            - Effect: Allow
              Action: *read
              Resource:
                - !GetAtt TweetsTable.Arn
                - !GetAtt AccountsTable.Arn
                - !GetAtt GraphTable.Arn
                - !GetAtt SocketsTable.Arn
            - Effect: Allow
              Action: *read-and-write
              Resource: [!GetAtt InboxTable.Arn]
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt NotifyQueue.Arn, !GetAtt OutgoingQueue.Arn, !GetAtt PushQueue.Arn]
            - !If
              - UseEmail
              - Effect: Allow
                Action: [ses:SendEmail]
                Resource:
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
                Condition: {StringEquals: {"ses:FromAddress": !Ref EmailSender}}
              - !Ref AWS::NoValue
            - !If
              - UseSms
              - Effect: Allow
                Action: [sns:Publish]
                NotResource: [!Sub "arn:${AWS::Partition}:sns:*:*:*"] # A phone number has no ARN.
              - !Ref AWS::NoValue
            - !If
              - UseMobilePush
              - Effect: Allow
                Action: [sns:Publish]
                Resource:
                  - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/*
                  - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:endpoint/*
              - !Ref AWS::NoValue
            - !If
              - UseMobilePush
              - Effect: Allow
                Action: [sns:CreatePlatformEndpoint, sns:SetEndpointAttributes]
                Resource: ["*"] # IAM has no resource type for these.
              - !Ref AWS::NoValue
            - !If
              - UseEventTopic
              - {Effect: Allow, Action: [sns:Publish], Resource: [!Ref EventsTopic]}
              - !Ref AWS::NoValue

  EraseFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Removes what deleted accounts left behind
      CodeUri: functions/erase
      Timeout: 60
      Events:
        Erase:
          Type: SQS
          Properties:
            Queue: !GetAtt EraseQueue.Arn
            BatchSize: 1
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]
      Policies:
        - Statement:
            - *use-all-tables-but-the-index
            - *send-to-queues
            - Effect: Allow
              Action: *read-and-write
              Resource: [!GetAtt InboxTable.Arn]

  SweepFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Sends what is left in the outbox
      CodeUri: functions/sweep
      Timeout: 50
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}
      Policies:
        - Statement:
            - *send-to-queues
            - Effect: Allow
              Action: [dynamodb:Scan, dynamodb:Query, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
              Resource: [!GetAtt OutboxTable.Arn]

  # ---- Identity ----

  UserPool:
    Type: AWS::Cognito::UserPool
    Condition: UseCognito
    Properties:
      UsernameAttributes: [email]
      AutoVerifiedAttributes: [email]
      UsernameConfiguration: {CaseSensitive: false}

  UserPoolClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: UseCognito
    Properties:
      UserPoolId: !Ref UserPool
      ExplicitAuthFlows: [ALLOW_USER_SRP_AUTH, ALLOW_USER_PASSWORD_AUTH, ALLOW_REFRESH_TOKEN_AUTH]
      PreventUserExistenceErrors: ENABLED

  ModeratorsGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: UseCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: moderators}

  ServicesGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: UseCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: services}

  # ---- The HTTP API ----

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties: {Name: !Ref AWS::StackName, ProtocolType: HTTP}

  ApiStage: # Any other stage would put its name in front of every path.
    Type: AWS::ApiGatewayV2::Stage
    Properties: {ApiId: !Ref Api, StageName: $default, AutoDeploy: true}

  Authorizer:
    Type: AWS::ApiGatewayV2::Authorizer
    Properties:
      ApiId: !Ref Api
      Name: jwt
      AuthorizerType: JWT
      IdentitySource: [$request.header.Authorization]
      JwtConfiguration:
        Issuer: !If [UseCognito, !GetAtt UserPool.ProviderURL, !Ref JwtIssuer]
        Audience: [!If [UseCognito, !Ref UserPoolClient, !Ref JwtAudience]]

  # ---- Routes to post ----

  PostIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties: &integration
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      PayloadFormatVersion: "2.0"
      IntegrationUri: !GetAtt PostFunction.Arn
  PostPermission:
    Type: AWS::Lambda::Permission
    Properties: &permission
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*
      FunctionName: !Ref PostFunction

  CreateTweet:
    Type: AWS::ApiGatewayV2::Route
    Properties: &post
      ApiId: !Ref Api
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      Target: !Sub integrations/${PostIntegration}
      RouteKey: POST /2/tweets
  DeleteTweet:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "DELETE /2/tweets/{id}"}
  Retweet:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/retweets"}
  Unretweet:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "DELETE /2/users/{id}/retweets/{tweet_id}"}
  Like:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/likes"}
  Unlike:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "DELETE /2/users/{id}/likes/{tweet_id}"}
  WithholdTweet:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "PUT /2/tweets/{id}/withheld"}
  WithholdAccount:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "PUT /2/users/{id}/withheld"}
  Click:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/clicks"}

  # ---- Routes to accounts ----

  AccountsIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties: {<<: *integration, IntegrationUri: !GetAtt AccountsFunction.Arn}
  AccountsPermission:
    Type: AWS::Lambda::Permission
    Properties: {<<: *permission, FunctionName: !Ref AccountsFunction}

  CreateUser:
    Type: AWS::ApiGatewayV2::Route
    Properties: &accounts
      <<: *post
      Target: !Sub integrations/${AccountsIntegration}
      RouteKey: POST /2/users
  GetUsers:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users"}
  GetMe:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/me"}
  GetUser:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}"}
  GetUsersByUsername:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by"}
  GetUserByUsername:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by/username/{username}"}
  GetUserBySubject:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by/subject/{subject}"}
  Follow:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/following"}
  Unfollow:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/following/{target}"}
  ListFollowing:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/following"}
  ListFollowers:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/followers"}
  EditProfile:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "PATCH /2/users/me"}
  Mute:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/muting"}
  Unmute:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/muting/{target}"}
  ListMuted:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/muting"}
  Block:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/blocking"}
  Unblock:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/blocking/{target}"}
  ListBlocked:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/blocking"}
  CreateTicket:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/stream/tickets"}
  ListNotifications:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/notifications"}
  MarkNotificationsRead:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications/read"}
  StartNotifying:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifying"}
  StopNotifying:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/notifying/{target}"}
  GetNotificationSettings:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/notifications/settings"}
  EditNotificationSettings:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "PATCH /2/users/{id}/notifications/settings"}
  SetContact:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "PUT /2/users/{id}/notifications/contacts/{channel}"}
  RemoveContact:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/notifications/contacts/{channel}"}
  ConfirmContact:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications/contacts/{channel}/confirm"}
  RegisterDevice:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications/devices"}
  RemoveDevice:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/notifications/devices/{device_id}"}
  Unsubscribe: # A mail client has no token. The secret in the path stands in for one.
    Type: AWS::ApiGatewayV2::Route
    Properties: &unsubscribe
      ApiId: !Ref Api
      AuthorizationType: NONE
      Target: !Sub integrations/${AccountsIntegration}
      RouteKey: POST /2/users/{id}/notifications/unsubscribe/{secret}
  OfferToUnsubscribe:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *unsubscribe, RouteKey: "GET /2/users/{id}/notifications/unsubscribe/{secret}"}
  Suspend:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "PUT /2/users/{id}/suspended"}
  EraseAccount:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/me"}

  # ---- Routes to read-timeline ----

  ReadTimelineIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties: {<<: *integration, IntegrationUri: !GetAtt ReadTimelineFunction.Arn}
  ReadTimelinePermission:
    Type: AWS::Lambda::Permission
    Properties: {<<: *permission, FunctionName: !Ref ReadTimelineFunction}

  GetTweets:
    Type: AWS::ApiGatewayV2::Route
    Properties: &read-timeline
      <<: *post
      Target: !Sub integrations/${ReadTimelineIntegration}
      RouteKey: GET /2/tweets
  GetTweet:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}"}
  GetTweetByExternalId:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/tweets/by/external_id/{external_id}"}
  GetUserTimeline:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/tweets"}
  GetHomeTimeline:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/timelines/reverse_chronological"}
  ExplainHome:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/timelines/explain"}
  ListMentions:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/mentions"}
  ListQuotes:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/quote_tweets"}
  ListRetweets:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/retweets"}
  ListRetweeters:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/retweeted_by"}
  ListLikedTweets:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/liked_tweets"}
  ListLikers:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/liking_users"}

  # ---- Routes to search ----

  SearchIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties: {<<: *integration, IntegrationUri: !GetAtt SearchFunction.Arn}
  SearchPermission:
    Type: AWS::Lambda::Permission
    Properties: {<<: *permission, FunctionName: !Ref SearchFunction}

  SearchRecent:
    Type: AWS::ApiGatewayV2::Route
    Properties: &search
      <<: *post
      Target: !Sub integrations/${SearchIntegration}
      RouteKey: GET /2/tweets/search/recent
  SearchAll:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *search, RouteKey: "GET /2/tweets/search/all"}
  Discover:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *search, RouteKey: "GET /2/users/{id}/discover"}
  SuggestAccounts:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *search, RouteKey: "GET /2/users/{id}/suggestions"}

  # ---- The WebSocket API. It has no JWT authorizer: push checks a ticket instead. ----

  SocketApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Sub ${AWS::StackName}-sockets
      ProtocolType: WEBSOCKET
      RouteSelectionExpression: $request.body.action

  # Tracing would log tickets. URLs spell out the stage's name, since a !Ref would make functions wait for it.
  SocketStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref SocketApi
      StageName: live
      AutoDeploy: true
      DefaultRouteSettings: {DataTraceEnabled: false}

  PushIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref SocketApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${PushFunction.Arn}/invocations
  PushPermission:
    Type: AWS::Lambda::Permission
    Properties:
      <<: *permission
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/*
      FunctionName: !Ref PushFunction

  SocketConnect:
    Type: AWS::ApiGatewayV2::Route
    Properties: &push
      ApiId: !Ref SocketApi
      Target: !Sub integrations/${PushIntegration}
      RouteKey: $connect
  SocketFrame:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *push, RouteKey: $default}
  SocketDisconnect:
    Type: AWS::ApiGatewayV2::Route
    Properties: {<<: *push, RouteKey: $disconnect}

Outputs:
  ApiUrl:
    Description: The base URL to give to an X API client
    Value: !GetAtt Api.ApiEndpoint
  EventTopicArn:
    Description: The topic to subscribe to for tweet, delete, follow and like events
    Condition: UseEventTopic
    Value: !Ref EventsTopic
  SocketUrl:
    Description: Where tickets lead. Allow it in a web app's Content-Security-Policy
    Value: !Sub ${SocketApi.ApiEndpoint}/${SocketStage}
  UserPoolId:
    Condition: UseCognito
    Value: !Ref UserPool
  UserPoolClientId:
    Condition: UseCognito
    Value: !Ref UserPoolClient
