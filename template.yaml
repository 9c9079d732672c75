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
      ignore_checks:
        - W1100 # YAML merges: see above.
        - W1101 # YAML aliases: likewise.
        - WS1000 # X-Ray. HTTP APIs and the Rust SDK send it nothing, so a trace would show no more than the log.
        - ES1001 # Failure destinations are for streams. Each queue has a dead-letter queue instead.
        - ES1007 # No failure destination for the sweep: the next one does what this one did not.
        - ES4000 # No dead-letter queue for its schedule: likewise.
        - ES6000 # Asks for dead-letter queues behind the dead-letter queues. A test checks the other queues.
        - WS1004 # Does not see LoggingConfig. FunctionLogs has a retention.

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
  MaxCustomBytes:
    Description: The largest `custom` object in a tweet, a profile or a notification. Larger items cost more to read.
    Type: Number
    Default: 2048
    MinValue: 2
    MaxValue: 16384
  MaxMedia:
    Description: The most photos and films in one tweet.
    Type: Number
    Default: 4
    MinValue: 0
    MaxValue: 20
  Uploads:
    Description: Whether accounts can upload pictures and films, into a private S3 bucket that outlives the stack.
    Type: String
    Default: "off"
    AllowedValues: ["on", "off"]
  DailyUploadMegabytes:
    Description: What one account may upload in a UTC day. Services have no such limit.
    Type: Number
    Default: 200
    MinValue: 1
    MaxValue: 1000000
  MediaUrlMinutes:
    Description: The longest that the URL of an upload works, and so can outlast a lock. Each works for at least half of it.
    Type: Number
    Default: 30
    MinValue: 2
    MaxValue: 360
  EditMinutes:
    Description: For how long after posting a tweet its author may edit it. With 0, only services may.
    Type: Number
    Default: 60
    MinValue: 0
    MaxValue: 52560000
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
  CacheMegabytes:
    Description: How much of tweets and accounts each execution environment remembers. 0 turns that off.
    Type: Number
    Default: 48
    MinValue: 0
    MaxValue: 256
  StaleSeconds:
    Description: >-
      For how long an environment may go by its last look at the journal. With 0, a request sees every change that
      was acknowledged before it began.
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 2
  TrailSeconds:
    Description: >-
      How far counts, celebrities' feeds and search results may trail, so that each environment reads the popular
      ones less often. Nothing that hides a tweet trails.
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 60
  JournalShards:
    Description: >-
      The journal has this many shards for its writers, each in this many copies for its readers. Change it only
      while CacheMegabytes is 0.
    Type: Number
    Default: 1
    MinValue: 1
    MaxValue: 16
  CrowdThreshold:
    Description: >-
      From this much engagement a tweet, and from this many followers an account, has its counters and lists spread
      over many keys, and its notifications thinned. The charts then hold nothing smaller. 0 means never.
    Type: Number
    Default: 0
    MinValue: 0
  Trends:
    Description: Whether there are trends. They cost a write unit for each public tweet.
    Type: String
    Default: "on"
    AllowedValues: ["on", "off"]
  RateLimits:
    Description: Whether each account's writes and searches are limited, and it is held to AccountAllowance.
    Type: String
    Default: "on"
    AllowedValues: ["on", "off"]
  AccountAllowance:
    Description: >-
      What one account may cost in DynamoDB in a quarter of an hour, in read units. A write unit counts as five.
      The default comes to $0.86 a day.
    Type: Number
    Default: 72000
    MinValue: 1000
    MaxValue: 1000000000
  JwtIssuer:
    Description: The URL of your own OpenID Connect issuer. Leave it empty to get a Cognito user pool.
    Type: String
    Default: ""
    AllowedPattern: (https://\S+)?
    ConstraintDescription: must be empty or an https URL
  JwtAudience:
    Description: The audiences or client ids in your own issuer's tokens, comma-separated.
    Type: String
    Default: ""
    AllowedPattern: \S*
    ConstraintDescription: must have no spaces, such as app,app-backend
  SignUp:
    Description: Whether anyone may make a login in the Cognito user pool, or only you may make them.
    Type: String
    Default: open
    AllowedValues: [open, closed]
  UserPoolTier:
    Description: Cognito's feature plan. LITE has all that Flockline needs, at about a third of the next one's price.
    Type: String
    Default: LITE
    AllowedValues: [LITE, ESSENTIALS, PLUS]
  SignUpEmailIdentity:
    Description: >-
      The ARN of an address, verified in SES, that Cognito sends its codes from. Leave it empty for Cognito's own
      sender, which sends few in a day.
    Type: String
    Default: ""
    AllowedPattern: (arn:\S+)?
    ConstraintDescription: must be empty or an ARN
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
      Unless CloudFront is off, the value that it sends as x-origin-secret. Requests without it are then refused,
      and cloudfront-viewer-country is trusted.
    Type: String
    Default: ""
    NoEcho: true
  CloudFront:
    Description: Whether to put a distribution in front of the API (on), or to expect one of yours there (own).
    Type: String
    Default: "off"
    AllowedValues: ["on", "own", "off"]
  AllowedOrigins:
    Description: The web origins that may call the API, comma-separated, or * for any.
    Type: String
    Default: "*"
    AllowedPattern: \*|https?://[^\s,/]+(,https?://[^\s,/]+)*
    ConstraintDescription: must be * or comma-separated origins, such as https://app.example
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
  DailyTexts:
    Description: >-
      The most notifications by SMS in a UTC day to one account, to one number, and about one account's doings.
      Those over it still reach the inbox.
    Type: Number
    Default: 20
    MinValue: 1
    MaxValue: 1000000
  DailyEmails:
    Description: The same, for email.
    Type: Number
    Default: 200
    MinValue: 1
    MaxValue: 1000000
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
    Description: The API's address in emails' unsubscribe links. Leave it empty for the ApiUrl output.
    Type: String
    Default: ""
    AllowedPattern: (https?://[^\s<>]*[^\s<>/])?
    ConstraintDescription: must be empty or a URL without a final slash
  ApiRate:
    Description: The most requests a second that API Gateway lets through to any one route.
    Type: Number
    Default: 1000
    MinValue: 1
  ConsumerConcurrency:
    Description: How many invocations serve each ordinary queue at once. What they leave is there for the API.
    Type: Number
    Default: 50
    MinValue: 2
    MaxValue: 1000
  WarmWriteUnits:
    Description: >-
      The writes a second that the Timelines table takes without first having to grow. More than the 4000 that
      a new table has is billed once, and cannot be lowered again.
    Type: Number
    Default: 4000
    MinValue: 4000
  RestoredTables:
    Description: >-
      After a restore, the prefix of the tables to use instead of the stack's own: PREFIXTweets, PREFIXFeeds,
      PREFIXAccounts, PREFIXGraph, PREFIXLikes and PREFIXInbox.
    Type: String
    Default: ""
    AllowedPattern: "[A-Za-z0-9_.-]*"
    ConstraintDescription: must be empty or the start of a table's name
  LogRetentionDays:
    Description: How long logs are kept.
    Type: String
    Default: "30"
    AllowedValues: ["1", "3", "7", "14", "30", "60", "90", "180", "365", "731", "3653"]
  AlarmEmail:
    Description: The address that hears of alarms. Leave it empty to subscribe to AlarmTopicArn yourself.
    Type: String
    Default: ""
    AllowedPattern: ([^@\s<>]+@[^@\s<>]+)?
    ConstraintDescription: must be empty or a plain email address

Rules:
  CloudFrontHasASecret:
    RuleCondition: !Not [!Equals [!Ref CloudFront, "off"]]
    Assertions:
      - Assert: !Not [!Equals [!Ref OriginSecret, ""]]
        AssertDescription: CloudFront needs an OriginSecret, or anyone could claim any country
  OwnIssuerHasAnAudience:
    RuleCondition: !Not [!Equals [!Ref JwtIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref JwtAudience, ""]]
        AssertDescription: JwtIssuer needs a JwtAudience

Conditions:
  UseEmail: !Not [!Equals [!Ref EmailSender, ""]]
  UseSms: !Equals [!Ref Sms, "on"]
  UseMobilePush: !Or [!Not [!Equals [!Ref ApnsApplication, ""]], !Not [!Equals [!Ref FcmApplication, ""]]]
  UseEventTopic: !Equals [!Ref EventTopic, "on"]
  UseUploads: !Equals [!Ref Uploads, "on"]
  UsePublicUrl: !Not [!Equals [!Ref PublicUrl, ""]]
  UseCognito: !Equals [!Ref JwtIssuer, ""]
  SignUpIsClosed: !Equals [!Ref SignUp, closed]
  UseSignUpEmail: !Not [!Equals [!Ref SignUpEmailIdentity, ""]]
  UseCloudFront: !Equals [!Ref CloudFront, "on"]
  BehindCloudFront: !Not [!Equals [!Ref CloudFront, "off"]]
  UseAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  Prewarm: !Not [!Equals [!Ref WarmWriteUnits, "4000"]]
  ExpectsCrowds: !Not [!Equals [!Ref CrowdThreshold, "0"]]
  Restored: !Not [!Equals [!Ref RestoredTables, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64] # Or arm64. No parameter, since `sam build` and `sam deploy` must agree.
    MemorySize: 512 # Lambda's share of a CPU grows with memory.
    Timeout: 15
    LoggingConfig: {LogGroup: !Ref FunctionLogs}
    Environment:
      Variables:
        TWEETS_TABLE: !If [Restored, !Sub "${RestoredTables}Tweets", !Ref TweetsTable]
        FEEDS_TABLE: !If [Restored, !Sub "${RestoredTables}Feeds", !Ref FeedsTable]
        ACCOUNTS_TABLE: !If [Restored, !Sub "${RestoredTables}Accounts", !Ref AccountsTable]
        GRAPH_TABLE: !If [Restored, !Sub "${RestoredTables}Graph", !Ref GraphTable]
        LIKES_TABLE: !If [Restored, !Sub "${RestoredTables}Likes", !Ref LikesTable]
        TIMELINES_TABLE: !Ref TimelinesTable
        INDEX_TABLE: !Ref IndexTable
        SOCKETS_TABLE: !Ref SocketsTable
        OUTBOX_TABLE: !Ref OutboxTable
        INBOX_TABLE: !If [Restored, !Sub "${RestoredTables}Inbox", !Ref InboxTable]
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
        MAX_CUSTOM_BYTES: !Ref MaxCustomBytes
        MAX_MEDIA: !Ref MaxMedia
        MEDIA_BUCKET: !If [UseUploads, !Ref MediaBucket, ""]
        DAILY_UPLOAD_MEGABYTES: !Ref DailyUploadMegabytes
        MEDIA_URL_MINUTES: !Ref MediaUrlMinutes
        EDIT_MINUTES: !Ref EditMinutes
        SEARCH_SHARDS: !Ref SearchShards
        CACHE_MEGABYTES: !Ref CacheMegabytes
        STALE_SECONDS: !Ref StaleSeconds
        TRAIL_SECONDS: !Ref TrailSeconds
        JOURNAL_SHARDS: !Ref JournalShards
        CROWD_THRESHOLD: !Ref CrowdThreshold
        TRENDS: !Ref Trends
        RATE_LIMITS: !Ref RateLimits
        ACCOUNT_ALLOWANCE: !Ref AccountAllowance
        MODERATORS: !Ref Moderators
        SERVICES: !Ref Services
        DEFAULT_COUNTRY: !Ref DefaultCountry
        # `sam deploy --guided` takes no empty answer for a secret, so having one must not mean using it.
        ORIGIN_SECRET: !If [BehindCloudFront, !Ref OriginSecret, ""]
        EMAIL_SENDER: !Ref EmailSender
        SMS: !Ref Sms
        APNS_APPLICATION: !Ref ApnsApplication
        FCM_APPLICATION: !Ref FcmApplication
        EVENT_TOPIC: !If [UseEventTopic, !Ref EventsTopic, ""]
        # `sam local invoke --env-vars` can only set variables that are declared.
        ENDPOINT_OVERRIDE_DYNAMODB: ""
        ENDPOINT_OVERRIDE_SQS: ""
        ENDPOINT_OVERRIDE_S3: ""

Resources:
  # ---- Tables that can be rebuilt, or whose items soon expire ----

  IndexTable: # Search postings, and the replies to each tweet.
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

  TimelinesTable: # Home timelines, which are a cache, and the journal.
    Type: AWS::DynamoDB::Table
    Properties:
      <<: *table
      WarmThroughput: !If [Prewarm, {WriteUnitsPerSecond: !Ref WarmWriteUnits}, !Ref AWS::NoValue]

  SocketsTable: # Open sockets and their subscriptions. Everything in it expires.
    Type: AWS::DynamoDB::Table
    Properties: *table

  LimitsTable: # Counters for rate limits, and addresses that take no mail. All of it expires.
    Type: AWS::DynamoDB::Table
    Properties: *table

  OutboxTable: # Messages that are committed, but not yet known to be in their queue.
    Type: AWS::DynamoDB::Table
    Properties: *table

  # ---- Tables that hold the truth. They are backed up, and outlive the stack. ----

  TweetsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: &durable
      <<: *table
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  FeedsTable: # Authors' own timelines, their tweets' earlier versions, their claims on ids, their uploads, and timers.
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: *durable

  AccountsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: *durable

  GraphTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      <<: *durable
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
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      <<: *durable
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

  InboxTable: # Notifications; each account's contacts, devices and choices; reports and the moderators' log.
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      <<: *durable
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: arrived, AttributeType: S}
      GlobalSecondaryIndexes:
        - IndexName: arrived
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: arrived, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  # ---- The bytes of uploads. Only signed URLs lead to them. ----

  MediaBucket:
    Type: AWS::S3::Bucket
    Condition: UseUploads
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LifecycleConfiguration:
        Rules: [{Id: incoming, Status: Enabled, Prefix: incoming/, ExpirationInDays: 2}]
      CorsConfiguration:
        CorsRules:
          - AllowedOrigins: !Split [",", !Ref AllowedOrigins]
            AllowedMethods: [GET, PUT]
            AllowedHeaders: ["*"]
            MaxAge: 7200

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

  EraseQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt EraseDeadLetters.Arn, maxReceiveCount: 5}
  EraseDeadLetters:
    Type: AWS::SQS::Queue
    Properties: *dead-letters

  # ---- Topics ----

  EventsTopic:
    Type: AWS::SNS::Topic
    Condition: UseEventTopic

  # ---- Bounces and complaints go from SES to EventBridge, whose rule makes a job of each ----

  EmailConfigurationSet:
    Type: AWS::SES::ConfigurationSet
    Condition: UseEmail

  EmailFeedback:
    Type: AWS::SES::ConfigurationSetEventDestination
    Condition: UseEmail
    Properties:
      ConfigurationSetName: !Ref EmailConfigurationSet
      EventDestination:
        Enabled: true
        MatchingEventTypes: [bounce, complaint]
        EventBridgeDestination:
          EventBusArn: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default

  EmailFeedbackRule:
    Type: AWS::Events::Rule
    Condition: UseEmail
    Properties:
      EventPattern:
        source: [aws.ses]
        detail:
          mail: {tags: {"ses:configuration-set": [!Ref EmailConfigurationSet]}}
          $or: [{eventType: [Complaint]}, {bounce: {bounceType: [Permanent]}}]
      Targets:
        - Id: suppress
          Arn: !GetAtt OutgoingQueue.Arn
          InputTransformer:
            InputPathsMap: {account: "$.detail.mail.tags.account[0]", address: "$.detail.mail.tags.address[0]"}
            InputTemplate: '{"v": 1, "job": "suppress", "account": <account>, "address": <address>}'

  EmailFeedbackMaySend:
    Type: AWS::SQS::QueuePolicy
    Condition: UseEmail
    Properties:
      Queues: [!Ref OutgoingQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt OutgoingQueue.Arn
            Condition: {ArnEquals: {"aws:SourceArn": !GetAtt EmailFeedbackRule.Arn}}

  # ---- Functions ----

  AccountsFunction:
    Type: AWS::Serverless::Function
    Metadata: &rust {BuildMethod: rust-cargolambda}
    Properties:
      Description: Accounts, follows, lists and communities
      CodeUri: functions/accounts
      Role: !GetAtt AccountsRole.Arn

  PostFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Creates and deletes tweets
      CodeUri: functions/post
      Role: !GetAtt PostRole.Arn

  ReadTimelineFunction:
    Type: AWS::Serverless::Function
    # In a deployment, those who write the journal and the ties are updated before those who go by them.
    DependsOn: &writers [AccountsFunction, PostFunction, FanoutFunction, TallyFunction, EraseFunction, SweepFunction]
    Metadata: *rust
    Properties:
      Description: Timelines and tweet lookup
      CodeUri: functions/read-timeline
      Role: !GetAtt ReadTimelineRole.Arn

  SearchFunction:
    Type: AWS::Serverless::Function
    DependsOn: *writers
    Metadata: *rust
    Properties:
      Description: Searches every shard of the index and merges the results
      CodeUri: functions/search
      Role: !GetAtt SearchRole.Arn

  MediaFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Takes uploads, and checks and cleans them
      CodeUri: functions/media
      Role: !GetAtt MediaRole.Arn
      MemorySize: 1769 # One whole core.
      Timeout: 28

  FanoutFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Delivers tweets to home timelines
      CodeUri: functions/fanout
      Role: !GetAtt FanoutRole.Arn
      Timeout: 60
      Events:
        Fanout:
          Type: SQS
          Properties:
            Queue: !GetAtt FanoutQueue.Arn
            BatchSize: 10 # A larger one needs a window, which delays a quiet queue. The function tops it up.
            ScalingConfig: &capped {MaximumConcurrency: !Ref ConsumerConcurrency}
            FunctionResponseTypes: [ReportBatchItemFailures]
        BulkFanout:
          Type: SQS
          Properties:
            Queue: !GetAtt BulkFanoutQueue.Arn
            BatchSize: 1 # Shards seldom share readers, and the last follower waits for the last batch.
            ScalingConfig: {MaximumConcurrency: !Ref BulkConcurrency}
            FunctionResponseTypes: [ReportBatchItemFailures]

  IngestFunction:
    Type: AWS::Serverless::Function
    DependsOn: *writers
    Metadata: *rust
    Properties:
      Description: Keeps the search index in step with the tweets
      CodeUri: functions/ingest
      Role: !GetAtt IngestRole.Arn
      Timeout: 30
      Events:
        Ingest:
          Type: SQS
          Properties:
            Queue: !GetAtt IngestQueue.Arn
            BatchSize: 10
            MaximumBatchingWindowInSeconds: &full-batches !If [ExpectsCrowds, 1, 0] # A batch shares its reads of hot keys.
            ScalingConfig: *capped
            FunctionResponseTypes: [ReportBatchItemFailures]

  TallyFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Keeps the counters
      CodeUri: functions/tally
      Role: !GetAtt TallyRole.Arn
      Timeout: 30
      RecursiveLoop: Allow # Its batches mix new jobs with its own, which Lambda may take for one endless chain.
      Events:
        Tally:
          Type: SQS
          Properties:
            Queue: !GetAtt TallyQueue.Arn
            BatchSize: 10
            MaximumBatchingWindowInSeconds: *full-batches
            ScalingConfig: *capped
            FunctionResponseTypes: [ReportBatchItemFailures]

  PushFunction:
    Type: AWS::Serverless::Function
    DependsOn: *writers
    Metadata: *rust
    Properties:
      Description: Serves sockets, and sends them what they subscribe to
      CodeUri: functions/push
      Role: !GetAtt PushRole.Arn
      Timeout: 25
      RecursiveLoop: Allow # As for tally.
      Events:
        Push:
          Type: SQS
          Properties:
            Queue: !GetAtt PushQueue.Arn
            BatchSize: 10
            ScalingConfig: *capped
            FunctionResponseTypes: [ReportBatchItemFailures]

  NotifyFunction:
    Type: AWS::Serverless::Function
    DependsOn: *writers
    Metadata: *rust
    Properties:
      Description: Fills inboxes, and sends email, text messages, mobile pushes and events
      CodeUri: functions/notify
      Role: !GetAtt NotifyRole.Arn
      Timeout: 30
      RecursiveLoop: Allow # As for tally.
      Environment:
        Variables:
          API_URL: !If
            - UsePublicUrl
            - !Ref PublicUrl
            - &api-url !If [UseCloudFront, !Sub "https://${Distribution.DomainName}", !GetAtt Api.ApiEndpoint]
          DAILY_TEXTS: !Ref DailyTexts
          DAILY_EMAILS: !Ref DailyEmails
          EMAIL_CONFIGURATION_SET: !If [UseEmail, !Ref EmailConfigurationSet, ""]
          ENDPOINT_OVERRIDE_SNS: ""
          ENDPOINT_OVERRIDE_SES: ""
      Events:
        Notify:
          Type: SQS
          Properties:
            Queue: !GetAtt NotifyQueue.Arn
            BatchSize: 10
            ScalingConfig: *capped
            FunctionResponseTypes: [ReportBatchItemFailures]
        Outgoing:
          Type: SQS
          Properties:
            Queue: !GetAtt OutgoingQueue.Arn
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 10} # SES refuses what is over its quota, and queues nothing.
            FunctionResponseTypes: [ReportBatchItemFailures]

  EraseFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Removes what deleted accounts and tweets left behind
      CodeUri: functions/erase
      Role: !GetAtt EraseRole.Arn
      Timeout: 60
      Events:
        Erase:
          Type: SQS
          Properties:
            Queue: !GetAtt EraseQueue.Arn
            BatchSize: 1
            ScalingConfig: {MaximumConcurrency: 2}
            FunctionResponseTypes: [ReportBatchItemFailures]

  SweepFunction:
    Type: AWS::Serverless::Function
    Metadata: *rust
    Properties:
      Description: Sends what is left in the outbox, and the jobs whose time has come
      CodeUri: functions/sweep
      Role: !GetAtt SweepRole.Arn
      Timeout: 50
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}

  # ---- Roles: one for each function, with the calls that it makes and no others ----
  #
  # The tests fail when a function makes a call that is not here. A transaction needs the actions of its parts.
  # To IAM, sqs:SendMessage* is sqs:SendMessage. The star is for MiniStack, which counts a batch as another action.

  AccountsRole:
    Type: AWS::IAM::Role
    Metadata:
      ShortNames: # For all the roles. YAML needs them spelt out somewhere first.
        - &Tweets !If
          - Restored
          - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTables}Tweets
          - !GetAtt TweetsTable.Arn
        - &Authored !If
          - Restored
          - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTables}Feeds
          - !GetAtt FeedsTable.Arn
        - &Accounts !If
          - Restored
          - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTables}Accounts
          - !GetAtt AccountsTable.Arn
        - &Graph !If
          - Restored
          - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTables}Graph
          - !GetAtt GraphTable.Arn
        - &Likes !If
          - Restored
          - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTables}Likes
          - !GetAtt LikesTable.Arn
        - &Inbox !If
          - Restored
          - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTables}Inbox
          - !GetAtt InboxTable.Arn
        - &GraphIndexes !Join [/, [*Graph, index/*]]
        - &LikesIndexes !Join [/, [*Likes, index/*]]
        - &InboxIndexes !Join [/, [*Inbox, index/*]]
        - &Index !GetAtt IndexTable.Arn
        - &Timelines !GetAtt TimelinesTable.Arn
        - &Sockets !GetAtt SocketsTable.Arn
        - &Limits !GetAtt LimitsTable.Arn
        - &Outbox !GetAtt OutboxTable.Arn
        - &Fanout !GetAtt FanoutQueue.Arn
        - &BulkFanout !GetAtt BulkFanoutQueue.Arn
        - &Ingest !GetAtt IngestQueue.Arn
        - &Tally !GetAtt TallyQueue.Arn
        - &Push !GetAtt PushQueue.Arn
        - &Notify !GetAtt NotifyQueue.Arn
        - &Outgoing !GetAtt OutgoingQueue.Arn
        - &Erase !GetAtt EraseQueue.Arn
    Properties:
      AssumeRolePolicyDocument: &lambda-only
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - &log {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt FunctionLogs.Arn}
              - &limit {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:UpdateItem], Resource: [*Limits]}
              - &read-journal
                Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:Query]
                Resource: [*Timelines]
                Condition: &journal-only {ForAllValues:StringLike: {dynamodb:LeadingKeys: [journal#*]}}
              - &sign-media !If # A URL that it signs has its rights.
                - UseUploads
                - {Effect: Allow, Action: s3:GetObject, Resource: [!Sub "${MediaBucket.Arn}/media/*"]}
                - !Ref AWS::NoValue
              - &hold-uploads
                Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:UpdateItem]
                Resource: [*Authored]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [uploads#*]}
              - &write-journal
                Effect: Allow
                Action: [dynamodb:UpdateItem, dynamodb:PutItem]
                Resource: [*Timelines]
                Condition: *journal-only
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Tweets, *Accounts, *Graph, *Inbox, *Timelines, *Sockets]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Likes, *Inbox]}
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [*Inbox, *InboxIndexes, *Graph, *GraphIndexes, *Likes, *Index, *Sockets, *Outbox]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [*Accounts]
                Condition:
                  ForAllValues:StringEquals: {dynamodb:LeadingKeys: [rankings]}
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: [*Accounts, *Graph, *Inbox, *Timelines, *Sockets, *Outbox]
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Accounts, *Graph, *Inbox, *Sockets]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Accounts, *Graph, *Inbox, *Outbox]}
              - Effect: Allow
                Action: sqs:SendMessage*
                Resource: [*Fanout, *Tally, *Push, *Notify, *Outgoing, *Erase]

  PostRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *hold-uploads
              - *sign-media
              - *read-journal
              - *write-journal
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Authored, *Likes, *Index, *Outbox]}
              - *limit
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Tweets, *Accounts, *Likes]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Authored, *Likes]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Tweets, *Authored, *Likes, *Outbox]}
              - Effect: Allow # It logs what moderators do, and writes nothing else there.
                Action: dynamodb:PutItem
                Resource: [*Inbox]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [moderation#log*]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Tweets, *Accounts, *Likes]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Authored, *Likes, *Outbox]}
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*Fanout, *Ingest, *Tally, *Notify, *Outgoing, *Erase]}

  ReadTimelineRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *sign-media
              - *read-journal
              - Effect: Allow # It may fill in a reader's ties, and change nothing else there.
                Action: dynamodb:UpdateItem
                Resource: [*Graph]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [marks#*]}
              - *limit
              - &make-wait # It may note that a subject's allowance is spent, and change nothing else there.
                Effect: Allow
                Action: dynamodb:UpdateItem
                Resource: [*Accounts]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [subject#*]}
                  ForAllValues:StringEquals: {dynamodb:Attributes: [pk, sk, waits_until]}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Accounts, *Graph, *Timelines, *Index]}
              - Effect: Allow
                Action: dynamodb:BatchGetItem
                Resource: [*Tweets, *Accounts, *Graph, *Authored, *Likes, *Timelines]
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Authored, *Graph, *Likes, *LikesIndexes, *Index]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Timelines]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Timelines]}
              - &evict-list # Reading a list may take another's place among those that take deliveries.
                Effect: Allow
                Action: dynamodb:BatchWriteItem
                Resource: [*Timelines]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [l*]}

  SearchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *sign-media
              - *read-journal
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Accounts, *Graph, *Index]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Likes]}
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [*Accounts, *Authored, *Graph, *GraphIndexes, *Likes, *LikesIndexes, *Index]
              - Effect: Allow # It makes the chart of trends, and reads which of them moderators have removed.
                Action: dynamodb:PutItem
                Resource: [*Index]
                Condition:
                  ForAllValues:StringEquals: {dynamodb:LeadingKeys: [trends]}
              - Effect: Allow
                Action: dynamodb:Query
                Resource: [*Inbox]
                Condition:
                  ForAllValues:StringEquals: {dynamodb:LeadingKeys: [moderation#trends]}
              - *limit
              - *make-wait

  MediaRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *limit
              - *make-wait
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Accounts]}
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem]
                Resource: [*Authored]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [uploads#*, timers#*]}
              - !If
                - UseUploads
                - Effect: Allow # Without ListBucket, S3 would not say that an object is missing.
                  Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:ListBucket]
                  Resource: [!GetAtt MediaBucket.Arn, !Sub "${MediaBucket.Arn}/*"]
                - !Ref AWS::NoValue

  FanoutRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Tweets, *Accounts, *Graph, *Timelines, *Index, *Sockets]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Timelines]}
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Authored, *Graph, *Index, *Sockets]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Timelines, *Outbox]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Accounts, *Graph, *Timelines]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Timelines, *Outbox]}
              - Effect: Allow
                Action: &consume [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: [*Fanout, *BulkFanout]
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*BulkFanout, *Push]}

  IngestRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *read-journal
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Index, *Sockets]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Sockets]}
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Sockets]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Index]}
              - {Effect: Allow, Action: dynamodb:BatchWriteItem, Resource: [*Index]}
              - {Effect: Allow, Action: *consume, Resource: [*Ingest]}
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*Fanout, *Push]}

  TallyRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *write-journal
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Likes]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Likes, *Index]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Outbox]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Tweets, *Accounts, *Graph, *Likes]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Likes, *Outbox]}
              - Effect: Allow # It moves an account's rows in the directory as its followers grow.
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: [*Accounts]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [people#*]}
              - {Effect: Allow, Action: dynamodb:BatchWriteItem, Resource: [*Index]}
              - {Effect: Allow, Action: *consume, Resource: [*Tally]}
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*BulkFanout, *Tally, *Erase]}

  PushRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *sign-media
              - *read-journal
              - *limit
              - *make-wait
              - *evict-list
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Accounts, *Graph, *Timelines, *Index, *Sockets]}
              - Effect: Allow
                Action: dynamodb:BatchGetItem
                Resource: [*Tweets, *Accounts, *Graph, *Likes, *Inbox, *Timelines, *Sockets]
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Authored, *Graph, *Likes, *Index]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Timelines, *Sockets]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Timelines, *Sockets]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Sockets]}
              - {Effect: Allow, Action: dynamodb:BatchWriteItem, Resource: [*Sockets]}
              - {Effect: Allow, Action: *consume, Resource: [*Push]}
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*Push]}
              - Effect: Allow
                Action: [execute-api:ManageConnections]
                Resource:
                  - !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/live/*

  NotifyRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - Effect: Allow # It learns who voted, and not for what.
                Action: dynamodb:Query
                Resource: [*Likes]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [voters#*]}
              - *sign-media
              - *read-journal
              - *limit
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Tweets, *Graph, *Inbox]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Inbox]}
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Inbox, *Sockets]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Inbox, *Limits, *Outbox]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Inbox]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Inbox, *Outbox]}
              - {Effect: Allow, Action: *consume, Resource: [*Notify, *Outgoing]}
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*Push, *Notify, *Outgoing]}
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
                  Action: [sns:Publish, sms-voice:SendTextMessage] # SNS hands each text on in the caller's name.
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
                  Action: [sns:CreatePlatformEndpoint, sns:SetEndpointAttributes, sns:DeleteEndpoint]
                  Resource: ["*"] # IAM has no resource type for these.
                - !Ref AWS::NoValue
              - !If
                - UseEventTopic
                - {Effect: Allow, Action: [sns:Publish], Resource: [!Ref EventsTopic]}
                - !Ref AWS::NoValue

  EraseRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - *hold-uploads
              - !If
                - UseUploads
                - {Effect: Allow, Action: s3:DeleteObject, Resource: [!Sub "${MediaBucket.Arn}/*"]}
                - !Ref AWS::NoValue
              - *write-journal
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: [*Tweets, *Accounts, *Graph, *Likes, *Inbox, *Timelines]}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: [*Tweets, *Accounts, *Graph, *Likes, *Index]}
              - {Effect: Allow, Action: dynamodb:Query, Resource: [*Accounts, *Authored, *Graph, *Likes, *Inbox, *Timelines]}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: [*Graph, *Outbox]}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: [*Tweets, *Accounts, *Graph, *Likes, *Inbox]}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: [*Accounts, *Authored, *Graph, *Likes, *Inbox, *Outbox]}
              - {Effect: Allow, Action: dynamodb:BatchWriteItem, Resource: [*Accounts, *Authored, *Graph, *Likes, *Inbox, *Timelines, *Index]}
              - {Effect: Allow, Action: *consume, Resource: [*Erase]}
              - {Effect: Allow, Action: sqs:SendMessage*, Resource: [*Fanout, *Ingest, *Tally, *Notify, *Outgoing, *Erase]}

  SweepRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda-only
      Policies:
        - PolicyName: calls
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - *log
              - Effect: Allow
                Action: [dynamodb:Query, dynamodb:BatchWriteItem]
                Resource: [*Authored]
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [timers#*]}
              - *write-journal
              - {Effect: Allow, Action: dynamodb:Scan, Resource: [*Outbox]}
              - {Effect: Allow, Action: dynamodb:BatchWriteItem, Resource: [*Outbox]}
              - Effect: Allow
                Action: sqs:SendMessage*
                Resource: [*Fanout, *BulkFanout, *Ingest, *Tally, *Push, *Notify, *Outgoing, *Erase]

  # ---- Identity ----

  UserPool: # Accounts belong to its subjects, so it stays as long as the tables do.
    Type: AWS::Cognito::UserPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Condition: UseCognito
    Properties:
      UserPoolTier: !Ref UserPoolTier
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: !If [SignUpIsClosed, true, false]}
      UsernameAttributes: [email]
      AutoVerifiedAttributes: [email]
      UserAttributeUpdateSettings: {AttributesRequireVerificationBeforeUpdate: [email]}
      UsernameConfiguration: {CaseSensitive: false}
      EmailConfiguration: !If
        - UseSignUpEmail
        - {EmailSendingAccount: DEVELOPER, SourceArn: !Ref SignUpEmailIdentity}
        - !Ref AWS::NoValue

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
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP
      CorsConfiguration:
        AllowOrigins: !Split [",", !Ref AllowedOrigins]
        AllowMethods: [GET, POST, PUT, PATCH, DELETE]
        AllowHeaders: [authorization, content-type, idempotency-key]
        ExposeHeaders: [x-rate-limit-limit, x-rate-limit-remaining, x-rate-limit-reset]
        MaxAge: 7200

  ApiStage: # Any other stage would put its name in front of every path.
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings: &throttled {ThrottlingRateLimit: !Ref ApiRate, ThrottlingBurstLimit: 1000}
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogs.Arn
        # The route and not the path, which can hold a secret.
        Format: >-
          {"requestId": "$context.requestId", "lambdaRequestId": "$context.integration.requestId",
          "route": "$context.routeKey", "status": "$context.status", "ms": "$context.responseLatency",
          "error": "$context.error.message"}

  Authorizer:
    Type: AWS::ApiGatewayV2::Authorizer
    DependsOn: ApiStage
    Properties:
      ApiId: !Ref Api
      Name: jwt
      AuthorizerType: JWT
      IdentitySource: [$request.header.Authorization]
      JwtConfiguration:
        Issuer: !If # The pool's ProviderURL, spelt out for MiniStack.
          - UseCognito
          - !Sub https://cognito-idp.${AWS::Region}.${AWS::URLSuffix}/${UserPool}
          - !Ref JwtIssuer
        Audience: !If [UseCognito, [!Ref UserPoolClient], !Split [",", !Ref JwtAudience]]

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: UseCloudFront
    Properties:
      DistributionConfig:
        Enabled: true
        Comment: !Ref AWS::StackName
        HttpVersion: http2and3
        Origins:
          - Id: api
            DomainName: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2]}
            OriginCustomHeaders: [{HeaderName: x-origin-secret, HeaderValue: !Ref OriginSecret}]
        DefaultCacheBehavior:
          TargetOriginId: api
          ViewerProtocolPolicy: https-only
          AllowedMethods: [GET, HEAD, OPTIONS, POST, PUT, PATCH, DELETE]
          CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # CachingDisabled: every answer is one viewer's.
          OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AllViewerExceptHostHeader: adds the country.
        CustomErrorResponses: # Errors are cached even so, unless told otherwise.
          - {ErrorCode: 404, ErrorCachingMinTTL: 0}
          - {ErrorCode: 500, ErrorCachingMinTTL: 0}
          - {ErrorCode: 502, ErrorCachingMinTTL: 0}
          - {ErrorCode: 503, ErrorCachingMinTTL: 0}
          - {ErrorCode: 504, ErrorCachingMinTTL: 0}

  # ---- Routes to post ----

  PostIntegration:
    Type: AWS::ApiGatewayV2::Integration
    DependsOn: Authorizer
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
  EditTweet:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: CreateTweet
    Properties: {<<: *post, RouteKey: "PATCH /2/tweets/{id}"}
  Bookmark:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: EditTweet
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/bookmarks"}
  RemoveBookmark:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Bookmark
    Properties: {<<: *post, RouteKey: "DELETE /2/users/{id}/bookmarks/{tweet_id}"}
  DeleteTweet:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveBookmark
    Properties: {<<: *post, RouteKey: "DELETE /2/tweets/{id}"}
  Retweet:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: DeleteTweet
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/retweets"}
  Unretweet:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Retweet
    Properties: {<<: *post, RouteKey: "DELETE /2/users/{id}/retweets/{tweet_id}"}
  Like:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Unretweet
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/likes"}
  Unlike:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Like
    Properties: {<<: *post, RouteKey: "DELETE /2/users/{id}/likes/{tweet_id}"}
  WithholdTweet:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Unlike
    Properties: {<<: *post, RouteKey: "PUT /2/tweets/{id}/withheld"}
  WithholdAccount:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: WithholdTweet
    Properties: {<<: *post, RouteKey: "PUT /2/users/{id}/withheld"}
  HideReply:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: WithholdAccount
    Properties: {<<: *post, RouteKey: "PUT /2/tweets/{id}/hidden"}
  Click:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: HideReply
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/clicks"}
  RecordImpressions:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Click
    Properties: {<<: *post, RouteKey: "POST /2/users/{id}/impressions"}
  Vote:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RecordImpressions
    Properties: {<<: *post, RouteKey: "POST /2/tweets/{id}/votes"}

  # ---- Routes to accounts ----

  AccountsIntegration:
    Type: AWS::ApiGatewayV2::Integration
    DependsOn: Vote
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
    DependsOn: CreateUser
    Properties: {<<: *accounts, RouteKey: "GET /2/users"}
  GetMe:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUsers
    Properties: {<<: *accounts, RouteKey: "GET /2/users/me"}
  GetUser:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetMe
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}"}
  GetUsersByUsername:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUser
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by"}
  GetUserByUsername:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUsersByUsername
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by/username/{username}"}
  GetUserBySubject:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUserByUsername
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by/subject/{subject+}"}
  FindUserBySubject:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUserBySubject
    Properties: {<<: *accounts, RouteKey: "GET /2/users/by/subject"}
  Follow:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FindUserBySubject
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/following"}
  Unfollow:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Follow
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/following/{target}"}
  ListFollowing:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Unfollow
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/following"}
  ListFollowers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListFollowing
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/followers"}
  EditProfile:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListFollowers
    Properties: {<<: *accounts, RouteKey: "PATCH /2/users/me"}
  Mute:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: EditProfile
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/muting"}
  Unmute:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Mute
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/muting/{target}"}
  ListMuted:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Unmute
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/muting"}
  Block:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListMuted
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/blocking"}
  Unblock:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Block
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/blocking/{target}"}
  ListBlocked:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Unblock
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/blocking"}
  CreateTicket:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListBlocked
    Properties: {<<: *accounts, RouteKey: "POST /2/stream/tickets"}
  SendNotification:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: CreateTicket
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications"}
  ListNotificationGroups:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SendNotification
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/notifications/groups"}
  ListNotifications:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListNotificationGroups
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/notifications"}
  MarkNotificationsRead:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListNotifications
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications/read"}
  StartNotifying:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: MarkNotificationsRead
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifying"}
  StopNotifying:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: StartNotifying
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/notifying/{target}"}
  GetNotificationSettings:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: StopNotifying
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/notifications/settings"}
  EditNotificationSettings:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetNotificationSettings
    Properties: {<<: *accounts, RouteKey: "PATCH /2/users/{id}/notifications/settings"}
  SetContact:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: EditNotificationSettings
    Properties: {<<: *accounts, RouteKey: "PUT /2/users/{id}/notifications/contacts/{channel}"}
  RemoveContact:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SetContact
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/notifications/contacts/{channel}"}
  ConfirmContact:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveContact
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications/contacts/{channel}/confirm"}
  RegisterDevice:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ConfirmContact
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/notifications/devices"}
  RemoveDevice:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RegisterDevice
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/notifications/devices/{device_id}"}
  Unsubscribe: # A mail client has no token. The secret in the path stands in for one.
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveDevice
    Properties: &unsubscribe
      ApiId: !Ref Api
      AuthorizationType: NONE
      Target: !Sub integrations/${AccountsIntegration}
      RouteKey: POST /2/users/{id}/notifications/unsubscribe/{secret}
  OfferToUnsubscribe:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Unsubscribe
    Properties: {<<: *unsubscribe, RouteKey: "GET /2/users/{id}/notifications/unsubscribe/{secret}"}
  ListFollowRequests:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: OfferToUnsubscribe
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/follow_requests"}
  ApproveFollower:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListFollowRequests
    Properties: {<<: *accounts, RouteKey: "PUT /2/users/{id}/followers/{target}"}
  RemoveFollower:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ApproveFollower
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/followers/{target}"}
  MuteWord:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveFollower
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/muted_words"}
  ListMutedWords:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: MuteWord
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/muted_words"}
  UnmuteWord:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListMutedWords
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/muted_words/{word_id}"}
  MuteConversation:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UnmuteWord
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/muted_conversations"}
  ListMutedConversations:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: MuteConversation
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/muted_conversations"}
  UnmuteConversation:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListMutedConversations
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/muted_conversations/{tweet_id}"}
  FollowHashtag:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UnmuteConversation
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/followed_hashtags"}
  ListFollowedHashtags:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FollowHashtag
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/followed_hashtags"}
  UnfollowHashtag:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListFollowedHashtags
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/followed_hashtags/{tag}"}
  CreateList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UnfollowHashtag
    Properties: {<<: *accounts, RouteKey: "POST /2/lists"}
  GetList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: CreateList
    Properties: {<<: *accounts, RouteKey: "GET /2/lists/{id}"}
  UpdateList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetList
    Properties: {<<: *accounts, RouteKey: "PUT /2/lists/{id}"}
  DeleteList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UpdateList
    Properties: {<<: *accounts, RouteKey: "DELETE /2/lists/{id}"}
  AddListMember:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: DeleteList
    Properties: {<<: *accounts, RouteKey: "POST /2/lists/{id}/members"}
  ListListMembers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: AddListMember
    Properties: {<<: *accounts, RouteKey: "GET /2/lists/{id}/members"}
  RemoveListMember:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListListMembers
    Properties: {<<: *accounts, RouteKey: "DELETE /2/lists/{id}/members/{user_id}"}
  ListListFollowers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveListMember
    Properties: {<<: *accounts, RouteKey: "GET /2/lists/{id}/followers"}
  FollowList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListListFollowers
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/followed_lists"}
  ListFollowedLists:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FollowList
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/followed_lists"}
  UnfollowList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListFollowedLists
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/followed_lists/{list_id}"}
  PinList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UnfollowList
    Properties: {<<: *accounts, RouteKey: "POST /2/users/{id}/pinned_lists"}
  ListPinnedLists:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: PinList
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/pinned_lists"}
  UnpinList:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListPinnedLists
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}/pinned_lists/{list_id}"}
  ListOwnedLists:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UnpinList
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/owned_lists"}
  ListListMemberships:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListOwnedLists
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/list_memberships"}
  CreateCommunity:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListListMemberships
    Properties: {<<: *accounts, RouteKey: "POST /2/communities"}
  FindCommunity:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: CreateCommunity
    Properties: {<<: *accounts, RouteKey: "GET /2/communities"}
  GetCommunity:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FindCommunity
    Properties: {<<: *accounts, RouteKey: "GET /2/communities/{id}"}
  EditCommunity:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetCommunity
    Properties: {<<: *accounts, RouteKey: "PATCH /2/communities/{id}"}
  DeleteCommunity:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: EditCommunity
    Properties: {<<: *accounts, RouteKey: "DELETE /2/communities/{id}"}
  ListOwnCommunities:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: DeleteCommunity
    Properties: {<<: *accounts, RouteKey: "GET /2/users/{id}/communities"}
  AddCommunityMember:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListOwnCommunities
    Properties: {<<: *accounts, RouteKey: "POST /2/communities/{id}/members"}
  ListCommunityMembers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: AddCommunityMember
    Properties: {<<: *accounts, RouteKey: "GET /2/communities/{id}/members"}
  SetCommunityMembers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListCommunityMembers
    Properties: {<<: *accounts, RouteKey: "PUT /2/communities/{id}/members"}
  RemoveCommunityMember:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SetCommunityMembers
    Properties: {<<: *accounts, RouteKey: "DELETE /2/communities/{id}/members/{user_id}"}
  FileReport:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveCommunityMember
    Properties: {<<: *accounts, RouteKey: "POST /2/reports"}
  ListCases:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FileReport
    Properties: {<<: *accounts, RouteKey: "GET /2/reports"}
  GetCase:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListCases
    Properties: {<<: *accounts, RouteKey: "GET /2/reports/{id}"}
  DecideCase:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetCase
    Properties: {<<: *accounts, RouteKey: "PUT /2/reports/{id}"}
  ReadModerationLog:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: DecideCase
    Properties: {<<: *accounts, RouteKey: "GET /2/moderation/log"}
  Suspend:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ReadModerationLog
    Properties: {<<: *accounts, RouteKey: "PUT /2/users/{id}/suspended"}
  EraseAccount:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Suspend
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/me"}
  EraseAccountById:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: EraseAccount
    Properties: {<<: *accounts, RouteKey: "DELETE /2/users/{id}"}
  ListRankings:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: EraseAccountById
    Properties: {<<: *accounts, RouteKey: "GET /2/rankings"}
  GetRanking:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListRankings
    Properties: {<<: *accounts, RouteKey: "GET /2/rankings/{name}"}
  PutRanking:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetRanking
    Properties: {<<: *accounts, RouteKey: "PUT /2/rankings/{name}"}
  DeleteRanking:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: PutRanking
    Properties: {<<: *accounts, RouteKey: "DELETE /2/rankings/{name}"}
  RemoveTrend:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: DeleteRanking
    Properties: {<<: *accounts, RouteKey: "POST /2/trends/removed"}
  ListRemovedTrends:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: RemoveTrend
    Properties: {<<: *accounts, RouteKey: "GET /2/trends/removed"}
  RestoreTrend:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListRemovedTrends
    Properties: {<<: *accounts, RouteKey: "DELETE /2/trends/removed/{trend_name}"}

  # ---- Routes to read-timeline ----

  ReadTimelineIntegration:
    Type: AWS::ApiGatewayV2::Integration
    DependsOn: RestoreTrend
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
    DependsOn: GetTweets
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}"}
  GetTweetByExternalId:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetTweet
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/tweets/by/external_id/{external_id+}"}
  FindTweetByExternalId:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetTweetByExternalId
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/tweets/by/external_id"}
  GetUserTimeline:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FindTweetByExternalId
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/tweets"}
  GetHomeTimeline:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUserTimeline
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/timelines/reverse_chronological"}
  ExplainHome:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetHomeTimeline
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/timelines/explain"}
  ListMentions:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ExplainHome
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/mentions"}
  ListQuotes:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListMentions
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/quote_tweets"}
  ListRetweets:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListQuotes
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/retweets"}
  ListRetweeters:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListRetweets
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/retweeted_by"}
  ListLikedTweets:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListRetweeters
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/liked_tweets"}
  ListBookmarks:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListLikedTweets
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/bookmarks"}
  GetThread:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListBookmarks
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/thread"}
  GetHistory:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetThread
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/history"}
  GetListTweets:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetHistory
    Properties: {<<: *read-timeline, RouteKey: "GET /2/lists/{id}/tweets"}
  GetCommunityTweets:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetListTweets
    Properties: {<<: *read-timeline, RouteKey: "GET /2/communities/{id}/tweets"}
  ListLikers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetCommunityTweets
    Properties: {<<: *read-timeline, RouteKey: "GET /2/tweets/{id}/liking_users"}
  GetRankedHome:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: ListLikers
    Properties: {<<: *read-timeline, RouteKey: "GET /2/users/{id}/timelines/ranked"}

  # ---- Routes to search ----

  SearchIntegration:
    Type: AWS::ApiGatewayV2::Integration
    DependsOn: GetRankedHome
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
  SearchUsers:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SearchRecent
    Properties: {<<: *search, RouteKey: "GET /2/users/search"}
  SearchCommunities:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SearchUsers
    Properties: {<<: *search, RouteKey: "GET /2/communities/search"}
  SearchAll:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SearchCommunities
    Properties: {<<: *search, RouteKey: "GET /2/tweets/search/all"}
  Discover:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SearchAll
    Properties: {<<: *search, RouteKey: "GET /2/users/{id}/discover"}
  SuggestAccounts:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: Discover
    Properties: {<<: *search, RouteKey: "GET /2/users/{id}/suggestions"}
  CountRecent:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SuggestAccounts
    Properties: {<<: *search, RouteKey: "GET /2/tweets/counts/recent"}
  ListTrends:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: CountRecent
    Properties: {<<: *search, RouteKey: "GET /2/trends/by/woeid/{woeid}"}

  # ---- Routes to media. With Uploads off, they say so. ----

  MediaIntegration:
    Type: AWS::ApiGatewayV2::Integration
    DependsOn: ListTrends
    Properties: {<<: *integration, IntegrationUri: !GetAtt MediaFunction.Arn}
  MediaPermission:
    Type: AWS::Lambda::Permission
    Properties: {<<: *permission, FunctionName: !Ref MediaFunction}

  UploadMedia:
    Type: AWS::ApiGatewayV2::Route
    Properties: &media
      <<: *post
      Target: !Sub integrations/${MediaIntegration}
      RouteKey: POST /2/media/upload
  GetUpload:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: UploadMedia
    Properties: {<<: *media, RouteKey: "GET /2/media/upload"}
  InitializeUpload:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: GetUpload
    Properties: {<<: *media, RouteKey: "POST /2/media/upload/initialize"}
  AppendToUpload:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: InitializeUpload
    Properties: {<<: *media, RouteKey: "POST /2/media/upload/{id}/append"}
  FinalizeUpload:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: AppendToUpload
    Properties: {<<: *media, RouteKey: "POST /2/media/upload/{id}/finalize"}
  DescribeUpload:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: FinalizeUpload
    Properties: {<<: *media, RouteKey: "POST /2/media/metadata"}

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
    Metadata:
      cfn-lint:
        config:
          ignore_checks: [ES2000] # Its access log would need a role that is set for the whole account.
    Properties:
      ApiId: !Ref SocketApi
      StageName: live
      AutoDeploy: true
      DefaultRouteSettings: {<<: *throttled, DataTraceEnabled: false}

  PushIntegration:
    Type: AWS::ApiGatewayV2::Integration
    DependsOn: SocketStage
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
    DependsOn: SocketConnect
    Properties: {<<: *push, RouteKey: $default}
  SocketDisconnect:
    Type: AWS::ApiGatewayV2::Route
    DependsOn: SocketFrame
    Properties: {<<: *push, RouteKey: $disconnect}

  # ---- Logs, alarms and the dashboard. docs/guides/operate.md has an entry for each alarm. ----

  FunctionLogs: # One group for all functions, so that one query follows a tweet through them.
    Type: AWS::Logs::LogGroup
    Properties: &retained {RetentionInDays: !Ref LogRetentionDays}
  AccessLogs:
    Type: AWS::Logs::LogGroup
    Properties: *retained

  LoggedErrors: # Lambda's own count misses the errors that a function handles.
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref FunctionLogs
      FilterPattern: '?ERROR ?panicked ?"Task timed out" ?"Status: timeout" ?"Status: error"'
      MetricTransformations:
        - {MetricNamespace: !Sub "Flockline/${AWS::StackName}", MetricName: Errors, MetricValue: "1"}

  AlarmTopic:
    Type: AWS::SNS::Topic
  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: UseAlarmEmail
    Metadata:
      cfn-lint:
        config:
          ignore_checks: [ES7000] # An alarm whose email is lost is still in CloudWatch.
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  FunctionErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: &alarm
      AlarmDescription: A function logged an error, crashed or timed out
      Namespace: !Sub Flockline/${AWS::StackName}
      MetricName: Errors
      Statistic: Sum
      Period: 60
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      DatapointsToAlarm: 3
      EvaluationPeriods: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
      OKActions: [!Ref AlarmTopic]
  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: The API answers with 5xx
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
  DeliveryLagAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: Tweets take over 5 s to reach timelines
      Namespace: Flockline
      MetricName: DeliveryLag
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: !Ref AWS::NoValue
      ExtendedStatistic: p95
      Threshold: 5000

  LambdaThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: The region's Lambda concurrency, which all of the account's functions share, is used up
      Namespace: AWS/Lambda
      MetricName: Throttles
  TimelinesThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: &throttles
      <<: *alarm
      AlarmDescription: DynamoDB refuses writes
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions: [{Name: TableName, Value: !Ref TimelinesTable}]
  IndexThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *throttles, Dimensions: [{Name: TableName, Value: !Ref IndexTable}]}

  FanoutAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: &age
      <<: *alarm
      AlarmDescription: A queue's oldest message has waited over 10 minutes
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt FanoutQueue.QueueName}]
      Statistic: Maximum
      Threshold: 600
  BulkFanoutAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt BulkFanoutQueue.QueueName}]}
  IngestAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt IngestQueue.QueueName}]}
  TallyAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt TallyQueue.QueueName}]}
  PushAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt PushQueue.QueueName}]}
  NotifyAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt NotifyQueue.QueueName}]}
  OutgoingAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt OutgoingQueue.QueueName}]}
  EraseAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *age, Dimensions: [{Name: QueueName, Value: !GetAtt EraseQueue.QueueName}]}

  FanoutDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: &dead
      <<: *age
      AlarmDescription: A job has used up its tries, and waits to be redriven
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt FanoutDeadLetters.QueueName}]
      Threshold: 0
      DatapointsToAlarm: 1
  BulkFanoutDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt BulkFanoutDeadLetters.QueueName}]}
  IngestDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt IngestDeadLetters.QueueName}]}
  TallyDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt TallyDeadLetters.QueueName}]}
  PushDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt PushDeadLetters.QueueName}]}
  NotifyDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt NotifyDeadLetters.QueueName}]}
  OutgoingDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt OutgoingDeadLetters.QueueName}]}
  EraseDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties: {<<: *dead, Dimensions: [{Name: QueueName, Value: !GetAtt EraseDeadLetters.QueueName}]}

  Dashboard: # Its searches find the resources that have the stack's name in theirs.
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 8, "properties": {"title": "Requests", "region": "${AWS::Region}", "metrics": [
            ["AWS/ApiGateway", "Count", "ApiId", "${Api}", {"stat": "Sum"}],
            ["AWS/ApiGateway", "4xx", "ApiId", "${Api}", {"stat": "Sum"}],
            ["AWS/ApiGateway", "5xx", "ApiId", "${Api}", {"stat": "Sum"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "API latency", "region": "${AWS::Region}", "metrics": [
            ["AWS/ApiGateway", "Latency", "ApiId", "${Api}", {"stat": "p50"}],
            ["AWS/ApiGateway", "Latency", "ApiId", "${Api}", {"stat": "p99"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Delivery lag", "region": "${AWS::Region}", "metrics": [
            ["Flockline", "DeliveryLag", "Stack", "${AWS::StackName}", {"stat": "p50"}],
            ["Flockline", "DeliveryLag", "Stack", "${AWS::StackName}", {"stat": "p95"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Oldest message", "region": "${AWS::Region}", "metrics": [
            [{"expression": "SEARCH('{AWS/SQS,QueueName} ApproximateAgeOfOldestMessage NOT DeadLetters ${AWS::StackName}', 'Maximum')"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Dead letters", "region": "${AWS::Region}", "metrics": [
            [{"expression": "SEARCH('{AWS/SQS,QueueName} ApproximateNumberOfMessagesVisible DeadLetters ${AWS::StackName}', 'Maximum')"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Errors", "region": "${AWS::Region}", "metrics": [
            ["Flockline/${AWS::StackName}", "Errors", {"stat": "Sum"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Concurrency", "region": "${AWS::Region}", "metrics": [
            [{"expression": "SEARCH('{AWS/Lambda,FunctionName} ConcurrentExecutions ${AWS::StackName}', 'Maximum')"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Write units", "region": "${AWS::Region}", "metrics": [
            [{"expression": "SEARCH('{AWS/DynamoDB,TableName} ConsumedWriteCapacityUnits ${AWS::StackName}', 'Sum')"}]]}},
          {"type": "metric", "width": 8, "properties": {"title": "Table throttles", "region": "${AWS::Region}", "metrics": [
            [{"expression": "SEARCH('{AWS/DynamoDB,TableName} ThrottleEvents ${AWS::StackName}', 'Sum')"}]]}}
        ]}

Outputs:
  ApiUrl:
    Description: The base URL to give to an X API client
    Value: *api-url
  EventTopicArn:
    Description: The topic to subscribe to for tweet, edit, delete, follow and like events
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
  AlarmTopicArn:
    Description: The topic that alarms are published to
    Value: !Ref AlarmTopic
  FunctionLogGroup:
    Description: Where every function logs
    Value: !Ref FunctionLogs
